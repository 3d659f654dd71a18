openapi: 3.0.3
info:
  title: Toolshop
  description: The catalogue, orders and opening hours of a woodworking shop.
  version: 1.0.0
servers:
  - url: ${{SHOP_URL}}/api
paths:
  /products:
    get:
      operationId: findProducts
      description: Finds products in the catalogue.
      parameters:
        - name: search
          in: query
          description: The kind of product to look for, such as chisel or saw.
          schema:
            type: string
        - name: maxPrice
          in: query
          description: The highest price to pay, in euros.
          schema:
            type: number
      responses:
        "200":
          description: The products that fit.
          content:
            application/json:
              schema:
                type: object
                required: [products]
                properties:
                  products:
                    type: array
                    items:
                      $ref: "#/components/schemas/Product"
  /orders:
    post:
      operationId: placeOrder
      description: Places a new order.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [productId, quantity]
              properties:
                productId:
                  type: integer
                  description: The product's number in the catalogue, such as 103.
                quantity:
                  type: integer
                  minimum: 1
                  description: How many to buy.
      responses:
        "201":
          $ref: "#/components/responses/Order"
        "409":
          description: There are not that many in stock.
  /orders/{orderId}:
    parameters:
      - name: orderId
        in: path
        required: true
        description: The order's number, such as 5001.
        schema:
          type: integer
    get:
      operationId: trackOrder
      description: Tells where an order is.
      responses:
        "200":
          $ref: "#/components/responses/Order"
        "404":
          description: No order has that number.
    delete:
      operationId: cancelOrder
      description: Cancels an order.
      responses:
        "204":
          description: The order is cancelled.
        "409":
          description: The parcel has already left the warehouse.
  /hours:
    get:
      operationId: getOpeningHours
      description: Gives the opening hours.
      parameters:
        - name: day
          in: query
          required: true
          description: The day of the week.
          schema:
            type: string
            enum: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
      responses:
        "200":
          description: The hours on that day.
          content:
            application/json:
              schema:
                type: object
                properties:
                  day:
                    type: string
                  hours:
                    type: string
              example:
                day: Saturday
                hours: 09:00 to 14:00
components:
  responses:
    Order:
      description: The order as it now stands.
      content:
        application/json:
          schema:
            $ref: "#/components/schemas/Order"
  schemas:
    Product:
      type: object
      required: [id, name, summary, price, inStock, url]
      properties:
        id:
          type: integer
          example: 101
        name:
          type: string
        summary:
          type: string
        price:
          type: number
        inStock:
          type: integer
        url:
          type: string
          format: uri
    Order:
      type: object
      required: [id, title, productId, quantity, status, arrivesOn, url]
      properties:
        id:
          type: integer
          example: 5002
        title:
          type: string
        productId:
          type: integer
          example: 101
        quantity:
          type: integer
          example: 1
        status:
          type: string
          enum: [packing, on its way, cancelled]
        arrivesOn:
          type: string
          format: date
        url:
          type: string
          format: uri
